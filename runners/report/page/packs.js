// The responses, which the page holds as gzipped JSON in base64.

async function unpack(id) {
  const binary = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

const index = await unpack("index");

const packOf = (number) => index.starts.findLastIndex((start) => start <= number);

// The records with these numbers, which ascend.
async function load(numbers) {
  const records = [];
  for (const [pack, members] of Map.groupBy(numbers, packOf)) {
    const [texts, details] = await Promise.all([unpack(`texts-${pack}`), unpack(`details-${pack}`)]);
    for (const number of members) {
      const [id, question, response] = texts[number - index.starts[pack]];
      const facets = Object.entries(index.facets).map(([name, { values, codes }]) => [name, values[codes[number]]]);
      records.push({ id, question, response, ...details[number - index.starts[pack]], ...Object.fromEntries(facets) });
    }
  }
  return records;
}

// The numbers of the records that have the value that `chosen` gives for each facet.
function select(chosen) {
  let numbers = Array.from({ length: index.count }, (_, number) => number);
  for (const [name, { values, codes }] of Object.entries(index.facets)) {
    const code = values.indexOf(chosen.get(name));
    if (chosen.has(name)) numbers = numbers.filter((number) => codes[number] === code);
  }
  return numbers;
}

// Yields, pack by pack, how many of `numbers` have been read and which of the new ones hold `text`.
async function* search(numbers, text) {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  for (let read = 0; read < numbers.length; ) {
    const pack = packOf(numbers[read]);
    const texts = await unpack(`texts-${pack}`);
    const start = index.starts[pack];
    const hits = [];
    for (; numbers[read] < start + texts.length; read++) {
      if (texts[numbers[read] - start].some((field) => pattern.test(field))) hits.push(numbers[read]);
    }
    yield [read, hits];
  }
}

