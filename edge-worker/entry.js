import { fetch, initSync } from "../target/worker/capo_edge.js";
import module from "../target/worker/capo_edge_bg.wasm";

initSync({ module });

export default { fetch };
