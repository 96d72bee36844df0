/** A binary heap of pixels on typed arrays, because a search takes millions through it. */

export class Frontier {
  length = 0;
  private pixels = new Int32Array(1024);
  private keys = new Float32Array(1024);

  /** The pixel with the least key. */
  get first(): number {
    return this.pixels[0];
  }

  push(pixel: number, key: number): void {
    if (this.length === this.pixels.length) this.grow();
    const { pixels, keys } = this;
    let at = this.length++;
    for (let parent = (at - 1) >> 1; at > 0 && keys[parent] > key; parent = (at - 1) >> 1) {
      pixels[at] = pixels[parent];
      keys[at] = keys[parent];
      at = parent;
    }
    pixels[at] = pixel;
    keys[at] = key;
  }

  dropFirst(): void {
    const { pixels, keys } = this;
    const length = --this.length;
    const key = keys[length];
    let at = 0;
    for (let child = 1; child < length; child = 2 * at + 1) {
      if (child + 1 < length && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= key) break;
      pixels[at] = pixels[child];
      keys[at] = keys[child];
      at = child;
    }
    pixels[at] = pixels[length];
    keys[at] = key;
  }

  /** Gives each pixel a new key. One whose key is negative is dropped. */
  reorder(keyOf: (pixel: number) => number): void {
    const { length, pixels } = this;
    this.length = 0;
    for (let at = 0; at < length; at++) {
      const key = keyOf(pixels[at]);
      if (key >= 0) this.push(pixels[at], key);
    }
  }

  private grow(): void {
    const [pixels, keys] = [new Int32Array(2 * this.length), new Float32Array(2 * this.length)];
    pixels.set(this.pixels);
    keys.set(this.keys);
    [this.pixels, this.keys] = [pixels, keys];
  }
}
