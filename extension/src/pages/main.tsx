import { render } from "preact";
import type { Card } from "./card";
import { CardView } from "./CardView";
import "./page.css";

const main = document.querySelector("main");
if (main) {
  // Drawing over the last card keeps the focus, the scroll position and the sections that were folded.
  addEventListener("message", ({ data }: MessageEvent<Card>) => render(<CardView card={data} />, main));
  acquireVsCodeApi().postMessage("loaded");
}
