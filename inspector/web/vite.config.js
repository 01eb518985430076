import { readFileSync } from "node:fs";
import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

const licenses = {
  "React (https://github.com/facebook/react)": "react/LICENSE",
  "elkjs (source code at https://github.com/kieler/elkjs)": "elkjs/LICENSE.md",
  Inter: "@fontsource-variable/inter/LICENSE",
  "JetBrains Mono": "@fontsource/jetbrains-mono/LICENSE",
};

/** The page is passed around alone, so it carries the licences of what it contains. */
const appendLicenses = {
  name: "append-licenses",
  transformIndexHtml(html) {
    const texts = Object.entries(licenses).map(
      ([name, file]) => `${name}\n\n${readFileSync(new URL(`node_modules/${file}`, import.meta.url), "utf8")}`,
    );
    return `${html}<!--\nThis page contains the following works.\n\n${texts.join("\n\n").replace(/-{2,}/g, "-")}\n-->\n`;
  },
};

export default defineConfig({
  plugins: [appendLicenses, viteSingleFile()],
  build: { target: "es2022", modulePreload: false, reportCompressedSize: false },
});
