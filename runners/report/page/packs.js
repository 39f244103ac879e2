// The responses, which the page holds as gzipped JSON in base64. A response's number is its place among them.

const byId = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en");
const several = (number, noun) => `${counted(number)} ${noun}${number === 1 ? "" : "s"}`;

async function unpack(id) {
  const binary = atob(byId(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

const index = await unpack("index");
const everyNumber = [...index.ids.keys()];

const packOf = (number) => index.starts.findLastIndex((start) => start <= number);
const facetOf = (name, number) => index.facets[name].values[index.facets[name].codes[number]];
const withId = (id) => everyNumber.filter((number) => index.ids[number] === id);

async function load(numbers) {
  const records = new Map();
  for (const [pack, members] of Map.groupBy(numbers, packOf)) {
    const [texts, details] = await Promise.all([unpack(`texts-${pack}`), unpack(`details-${pack}`)]);
    for (const number of members) {
      const at = number - index.starts[pack];
      const [question, response] = texts[at];
      const facets = Object.fromEntries(Object.keys(index.facets).map((name) => [name, facetOf(name, number)]));
      records.set(number, { number, id: index.ids[number], question, response, ...details[at], ...facets });
    }
  }
  return numbers.map((number) => records.get(number));
}

// The responses that have, for each facet in `query`, one of its values there.
function select(query, prefix = "") {
  let numbers = everyNumber;
  for (const [name, { values, codes }] of Object.entries(index.facets)) {
    const wanted = new Set(query.getAll(prefix + name).map((value) => values.indexOf(value)));
    if (wanted.size) numbers = numbers.filter((number) => wanted.has(codes[number]));
  }
  return numbers;
}

// Yields how many of `numbers` have been read, and which more of them hold `text`. An exact id comes first.
async function* search(numbers, text) {
  const bare = (each) => each.replace(/\s/g, "").toLowerCase();
  const id = bare(text);
  const exact = new Set(numbers.filter((number) => bare(index.ids[number]) === id));
  yield [0, [...exact]];
  const pattern = new RegExp(text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  for (let read = 0; read < numbers.length; ) {
    const pack = packOf(numbers[read]);
    const texts = await unpack(`texts-${pack}`);
    const start = index.starts[pack];
    const hits = [];
    for (; numbers[read] < start + texts.length; read++) {
      const number = numbers[read];
      const fields = [index.ids[number], ...texts[number - start]];
      if (!exact.has(number) && fields.some((field) => pattern.test(field))) hits.push(number);
    }
    yield [read, hits];
  }
}
