// What differs between a browser's tab and an editor's panel.

const editor = globalThis.acquireVsCodeApi?.();

/** `keep` stores the reader's place for a reload. As a `step`, the browser's Back button undoes it. */
const host = editor
  ? {
      kept: () => editor.getState(),
      keep: (place) => editor.setState(place),
      openFile: (path) => editor.postMessage({ open: path }),
    }
  : {
      kept: () => history.state,
      keep: (place, step) => (step ? history.pushState(place, "") : history.replaceState(place, "")),
    };
