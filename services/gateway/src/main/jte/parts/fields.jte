@import dev.slipway.gateway.web.model.FormField
@param java.util.List<FormField> fields
@for(var field : fields)
  @if(field.type() == FormField.Type.TICK)
    <label class="tick"><input type="checkbox" name="${field.name()}" value="true" checked="${!field.value().isEmpty()}"> ${field.label()}</label>
  @elseif(field.type() == FormField.Type.CHOICE)
    <label>${field.label()} <small>${field.hint()}</small>
      <select name="${field.name()}">@for(String choice : field.choices())<option value="${choice}">${choice}</option>@endfor</select>
    </label>
  @else
    <label>${field.label()} <small>${field.hint()}</small>
      <input name="${field.name()}" value="${field.value()}" required="${field.type() == FormField.Type.REQUIRED_TEXT}" autofocus="${field == fields.getFirst()}" autocomplete="off">
    </label>
  @endif
@endfor
