/** The page that a card is drawn in. It holds no data: that arrives as messages, and becomes text nodes. */
export function pageShell(source: string, script: string, style: string): string {
  const policy = `default-src 'none'; script-src ${source}; style-src ${source}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" href="${style}">
</head>
<body><main></main><script src="${script}"></script></body>
</html>`;
}
