@import dev.slipway.gateway.page.sheet.*
@param Slice<?> slice
@param String noun
@if(slice.total() > Slice.SIZE)
  <nav class="pager" aria-label="Pages of ${noun}s">
    <span>${Wording.number(slice.first())} to ${Wording.number(slice.last())} of ${Wording.count(slice.total(), noun)}</span>
    @if(slice.previous() != null)<a class="button plain" rel="prev" href="${slice.previous().href()}">Previous</a>@endif
    @if(slice.next() != null)<a class="button plain" rel="next" href="${slice.next().href()}">Next</a>@endif
  </nav>
@endif
