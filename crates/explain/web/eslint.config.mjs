import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // The files become one script, so they share their top-level names. tsc checks those.
    files: ["src/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  { files: ["test/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
