import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target", "out"] },
  js.configs.recommended,
  { files: ["{src,tests,benches}/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["{tests,benches}/**/*.js"], languageOptions: { globals: globals.node } },
  // Text from a piece or an address must never be taken for markup.
  {
    files: ["src/**/*.js"],
    rules: {
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
];
