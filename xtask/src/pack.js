// Appended to the script that loads the chunks. It serves one of those that `pack.rs` put together.
const packs = new Map();

async function download(name) {
  const response = await fetch(new URL(`./BUILD/pack_${name}.wasm`, import.meta.url));
  if (!response.ok) throw new Error(`Failed to load ${response.url}`);
  return response.arrayBuffer();
}

async function fromPack(name, start, end) {
  if (!packs.has(name)) packs.set(name, download(name));
  try {
    const bytes = await packs.get(name);
    return new Response(bytes.slice(start, end), { headers: { "content-type": "application/wasm" } });
  } catch (error) {
    packs.delete(name);
    throw error;
  }
}
