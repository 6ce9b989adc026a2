@import gg.jte.Content
@param String title
@param Content body
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title>${title} · Slipway</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/slipway.css">
  <script src="/assets/theme.js"></script>
  <script src="/assets/htmx/htmx.min.js" defer></script>
  <script src="/assets/slipway.js" type="module"></script>
  <%-- With a settle delay, htmx would move the focus in a dialog that already takes input. --%>
  <meta name="htmx-config" content='{"includeIndicatorStyles": false, "allowEval": false, "allowScriptTags": false, "historyEnabled": false, "defaultSettleDelay": 0, "responseHandling": [{"code": "...", "swap": true}]}'>
</head>
<body>
  @template.parts.shapes()
  ${body}
</body>
</html>
