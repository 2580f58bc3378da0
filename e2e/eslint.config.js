// Run from the repository's root, so that it also reaches the scripts that ship.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["e2e/ponder/ponder-env.d.ts"] },
  js.configs.recommended,
  {
    files: ["e2e/**/*.ts"],
    ignores: ["e2e/ponder/**"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  // Its packages are installed only for its benchmark, so it is linted without their types.
  { files: ["e2e/ponder/**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["e2e/croo/*.js", "e2e/ponder/**/*.js"],
    languageOptions: { globals: globals.node },
  },
  {
    files: ["public/**/*.js"],
    languageOptions: { globals: { ...globals.browser, ...globals.worker } },
  },
);
