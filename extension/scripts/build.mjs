// Bundles the extension and its pages into dist/, with the licences that must travel with them.
import { copyFile, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const shared = { bundle: true, minify: true, metafile: true, outdir: "dist", target: "es2023" };

async function notice(folder) {
  const { name, version, license } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? await readFile(`${folder}/${file}`, "utf8") : ""}`;
}

await rm("dist", { recursive: true, force: true });
const builds = await Promise.all([
  build({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] }),
  build({ ...shared, entryPoints: { page: "src/pages/main.tsx" } }),
]);
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
const notices = await Promise.all([...packages].sort().map(notice));
await writeFile("dist/THIRD-PARTY.txt", notices.join("\n\n----------\n\n"));
await copyFile("../LICENSE", "LICENSE");
