/** From tips to pixels, exactly as the server does it, and the simplicity that follows. */

import type { Axis, Tips } from "./axis";

// Neighbour k lies in direction k, clockwise from north.
const DX = [0, 1, 1, 1, 0, -1, -1, -1];
const DY = [-1, -1, 0, 1, 1, 1, 0, -1];

/** By the byte of a pixel's neighbours: whether its Yokoi connectivity number is 1. */
const SIMPLE = Uint8Array.from({ length: 256 }, (_, code) => {
  const bit = (k: number) => (code >> (k % 8)) & 1;
  return Number([0, 2, 4, 6].filter((k) => !bit(k) && (bit(k + 1) || bit(k + 2))).length === 1);
});

/** The axis's distinct pixels, numbered in row-major order. */
export class Raster {
  /** For each point of the axis, its pixel. */
  readonly pixelOf: Int32Array;
  private readonly count: number;
  private readonly tipPixels: Int32Array;
  private readonly deepestFirst: Int32Array;
  // Pixel p's neighbours and their bits are at firstNeighbour[p] up to firstNeighbour[p + 1].
  private readonly firstNeighbour: Int32Array;
  private readonly neighbours: Int32Array;
  private readonly bits: Uint8Array;

  constructor(private readonly axis: Axis) {
    const { x, y, depths, width } = axis.stored;
    const place = (column: number, row: number) => (row + 1) * (width + 2) + column + 1;
    const places = Int32Array.from(x, (column, point) => place(column, y[point]));
    const distinct = places.toSorted().filter((value, index, all) => value !== all[index - 1]);
    const find = (value: number) => binarySearch(distinct, value);
    this.count = distinct.length;
    this.pixelOf = places.map(find);
    const tips = axis.nodes.slice(0, axis.tipCount);
    this.tipPixels = Int32Array.from(tips, (tip) => find(place(tip.x, tip.y)));

    const depthOf = new Int32Array(this.count);
    for (let point = 0; point < x.length; point++) depthOf[this.pixelOf[point]] = depths[point];
    this.deepestFirst = distinct.map((_, i) => i).sort((a, b) => depthOf[b] - depthOf[a] || a - b);

    const [neighbours, bits]: number[][] = [[], []];
    // Pixels come in order, so the search in each direction only ever moves forward.
    const cursors = new Int32Array(8);
    this.firstNeighbour = new Int32Array(this.count + 1);
    distinct.forEach((value, pixel) => {
      for (let k = 0; k < 8; k++) {
        const wanted = value + DY[k] * (width + 2) + DX[k];
        while (cursors[k] < this.count - 1 && distinct[cursors[k]] < wanted) cursors[k]++;
        if (distinct[cursors[k]] !== wanted) continue;
        neighbours.push(cursors[k]);
        bits.push(1 << k);
      }
      this.firstNeighbour[pixel + 1] = neighbours.length;
    });
    [this.neighbours, this.bits] = [Int32Array.from(neighbours), Uint8Array.from(bits)];
  }

  /** The kept segments' pixels, less the simple ones that are not tips, in row-major order. */
  pixels(kept: Uint8Array, tips: Tips): Uint8Array {
    const { offsets } = this.axis.stored;
    const { firstNeighbour, neighbours, bits, pixelOf } = this;
    const set = new Uint8Array(this.count);
    for (let segment = 0; segment < kept.length; segment++) {
      if (!kept[segment]) continue;
      for (let i = offsets[segment]; i < offsets[segment + 1]; i++) set[pixelOf[i]] = 1;
    }
    for (const tip of tips) set[this.tipPixels[tip]] = 2;
    for (let changed = true; changed; ) {
      changed = false;
      for (let pixel = 0; pixel < set.length; pixel++) {
        if (set[pixel] !== 1) continue;
        let code = 0;
        for (let i = firstNeighbour[pixel]; i < firstNeighbour[pixel + 1]; i++) {
          if (set[neighbours[i]]) code |= bits[i];
        }
        if (SIMPLE[code]) {
          set[pixel] = 0;
          changed = true;
        }
      }
    }
    return set;
  }

  /** 1 / (G + 1), where G sums each component's pixels over its mean path's. */
  simplicity(set: Uint8Array): number {
    const { firstNeighbour, neighbours, deepestFirst } = this;
    const [queue, pathLength] = [new Int32Array(this.count), new Int32Array(this.count)];
    let g = 0;
    for (let rank = 0; rank < deepestFirst.length; rank++) {
      const root = deepestFirst[rank];
      if (!set[root] || pathLength[root]) continue;
      let [size, endpoints, total] = [1, 0, 0];
      queue[0] = root;
      pathLength[root] = 1;
      for (let head = 0; head < size; head++) {
        const pixel = queue[head];
        let touching = 0;
        for (let i = firstNeighbour[pixel]; i < firstNeighbour[pixel + 1]; i++) {
          const other = neighbours[i];
          if (!set[other]) continue;
          touching++;
          if (pathLength[other]) continue;
          pathLength[other] = pathLength[pixel] + 1;
          queue[size++] = other;
        }
        if (touching === 1) {
          endpoints++;
          total += pathLength[pixel];
        }
      }
      g += endpoints ? (size * endpoints) / total : 1;
    }
    return 1 / (g + 1);
  }
}

function binarySearch(values: Int32Array, wanted: number): number {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
