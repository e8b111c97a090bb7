// An image is a compiled dictionary: this header, then tables at offsets from it. It holds no addresses, so
// it can be copied anywhere. Any change to a layout in this file needs a new ENGINE_REVISION.

export const ENGINE_REVISION: u32 = 2;

// The trie is a double array of 8-byte cells: a u32 parent (0 when vacant), then a u32 link. The child of a
// cell by a class is at `payload + class`, if that cell names it as parent.
export const CELL_SHIFT: u32 = 3;
export const CELL_LINK: usize = 4;
export const ROOT: u32 = 1;

/** A keyword ends at this cell. */
export const TERMINAL: u32 = 1;
/** One keyword runs on from this cell, as text. The payload is the offset of its tail header. */
export const TAIL: u32 = 2;
/** The builder's mark on a tail that it has written. Never set in a finished image. */
export const WRITTEN: u32 = 4;
/** The cell has children. The payload is their base. */
export const BRANCH: u32 = 8;
export const PAYLOAD_SHIFT: u32 = 4;
export const FLAG_MASK: u32 = (1 << PAYLOAD_SHIFT) - 1;
export const MAX_PAYLOAD: u32 = u32.MAX_VALUE >> PAYLOAD_SHIFT;

// A tail is its units, as bytes where all fit, followed by a u32 header: the keyword's length and two flags.
// The header comes last so that a unit's address follows from its depth alone.
export const TAIL_HEADER_BYTES: u32 = 4;
export const WIDE_TAIL: u32 = 1;
/** Some state of the tail has an output link. */
export const TAIL_HAS_OUTPUTS: u32 = 2;
export const TAIL_LENGTH_SHIFT: u32 = 2;

/** A state of depth SHALLOW_DEPTH or more. All states inside a tail share its cell. Cell 0 means none. */
@unmanaged
export class DeepState {
  cell: u32;
  depth: u32;
}

/** Leads to a state's longest proper suffix in the trie. Stored only where that is itself deep. */
export const FAILURE_LINK: u32 = 0;
/** Leads to the longest keyword, above SHALLOW_DEPTH, that is a proper suffix of a state. */
export const OUTPUT_LINK: u32 = 1;
const KEY_IN_TAIL: u32 = 2;

/** A slot of the link table. `key` names the kind of link and the state that it leaves. Vacant slots are zero. */
@unmanaged
export class SuffixLink {
  key: u32;
  cell: u32;
  depth: u32;
}

/**
 * One state of the dense automaton: this header, then a u32 move for each class. A move is the offset of the next
 * row, whose low bits are free for flags. The root's row has offset 0.
 */
@unmanaged
export class DenseRow {
  cell: u32;
  depth: u32;
  /** The row of the longest keyword that is a proper suffix of the state, or 0. */
  nextOutput: u32;
}

/** Some keyword ends where the move leads. */
export const MOVE_HAS_OUTPUT: u32 = 1;
/** The state that the move leads to is itself a keyword. */
export const MOVE_TO_KEYWORD: u32 = 2;
export const MOVE_ROW_MASK: u32 = ~3;

/** Follows the prefilter's table, and is followed by three tables of TINY_TABLE_BYTES. Patches add to all of these. */
@unmanaged
export class FilterTrailer {
  /** A lookup reads up to four bytes from its slot, and a long gram is also entered in the byte after it. */
  overrun: u32;
  /** Bit `n` says that some keyword with a gram of `n` units is ASCII, so that its pass must read all the text. */
  asciiLengths: u32;

  @inline readsAscii(gramLength: u32): bool {
    return ((this.asciiLengths >> gramLength) & 1) !== 0;
  }

  @inline get tinyTables(): usize {
    return changetype<usize>(this) + offsetof<FilterTrailer>();
  }
}

export const TINY_TABLE_BYTES: u32 = 32;
export const FILTER_TRAILER_BYTES: u32 = offsetof<FilterTrailer>() + 3 * TINY_TABLE_BYTES;

@unmanaged
export class Image {
  byteLength: u32;
  keywordCount: u32;
  shortestKeyword: u32;
  longestKeyword: u32;
  caseSensitive: u32;

  /** u16 class by unit, up to `unitLimit`, which has class 0 like every unit that is in no keyword. */
  classesOffset: u32;
  unitLimit: u32;
  /** u16 unit by class. */
  unitsOffset: u32;
  classCount: u32;

  cellsOffset: u32;
  cellCount: u32;
  tailsOffset: u32;

  /** `1 << filterBits` bytes. Bit `n` of `gramLengths` says that grams of `n` units are hashed into it. */
  filterOffset: u32;
  filterBits: u32;
  gramLengths: u32;

  /** An open-addressed table of SuffixLink. */
  linksOffset: u32;
  linkSlots: u32;

  /** 0 when there is no dense automaton. */
  rowsOffset: u32;
  /** i32 by cell: add a state's depth to get the index of its row. */
  rowBiasOffset: u32;

  /**
   * The trie's first `jumpDepth` levels in one step. The index is that many classes, read as digits in base
   * `classCount`. An entry is a link with the cell itself for payload, or 0. No keyword or tail is shallower.
   */
  jumpsOffset: u32;
  jumpDepth: u32;

  /** Whether ASCII keywords of up to three units are in the trailer's tables, and not hashed. */
  hasTinyFilter: u32;

  @inline at(offset: u32): usize {
    return changetype<usize>(this) + offset;
  }

  @inline get filterTrailer(): FilterTrailer {
    return changetype<FilterTrailer>(this.at(this.filterOffset) + (1 << this.filterBits));
  }

  @inline cellAddress(cell: u32): usize {
    return this.at(this.cellsOffset) + (cell << CELL_SHIFT);
  }

  @inline parentOf(cell: u32): u32 {
    return load<u32>(this.cellAddress(cell));
  }

  @inline linkOf(cell: u32): u32 {
    return load<u32>(this.cellAddress(cell), CELL_LINK);
  }

  @inline setLink(cell: u32, link: u32): void {
    store<u32>(this.cellAddress(cell), link, CELL_LINK);
  }

  @inline classOf(unit: u32): u32 {
    return load<u16>(this.at(this.classesOffset) + (min(unit, this.unitLimit) << 1));
  }

  @inline unitOf(unitClass: u32): u32 {
    return load<u16>(this.at(this.unitsOffset) + (unitClass << 1));
  }

  @inline tailHeaderAddress(link: u32): usize {
    return this.at(this.tailsOffset) + (link >> PAYLOAD_SHIFT);
  }

  @inline tailKeywordLength(link: u32): u32 {
    return load<u32>(this.tailHeaderAddress(link)) >> TAIL_LENGTH_SHIFT;
  }

  /** The unit that leads on from `depth`, which must be inside the tail. */
  @inline tailUnit(link: u32, depth: u32): u32 {
    const address = this.tailHeaderAddress(link);
    const header = load<u32>(address);
    const remaining = (header >> TAIL_LENGTH_SHIFT) - depth;
    return header & WIDE_TAIL
      ? u32(load<u16>(address - (remaining << 1)))
      : u32(load<u8>(address - remaining));
  }

  /** The goto function: the cell of the state one unit deeper, or 0. Hot loops inline it. */
  advance(cell: u32, depth: u32, unit: u32): u32 {
    const link = this.linkOf(cell);
    if (link & BRANCH) {
      const child = (link >> PAYLOAD_SHIFT) + this.classOf(unit);
      return this.parentOf(child) === cell ? child : 0;
    }
    const isInsideTail = (link & TAIL) !== 0 && depth < this.tailKeywordLength(link);
    return isInsideTail && this.tailUnit(link, depth) === unit ? cell : 0;
  }

  /** The cell of the state that `length` units at `text` spell, or 0. */
  descend(text: usize, length: u32): u32 {
    let cell = ROOT;
    for (let depth: u32 = 0; depth < length && cell !== 0; depth++) {
      cell = inline.always(this.advance(cell, depth, load<u16>(text + (depth << 1))));
    }
    return cell;
  }

  @inline isKeyword(cell: u32, depth: u32): bool {
    const link = this.linkOf(cell);
    return link & TAIL ? depth === this.tailKeywordLength(link) : (link & TERMINAL) !== 0;
  }

  /** A link's key. For a state inside a tail, it uses the offset that its next unit would have at one byte a unit. */
  @inline linkKey(kind: u32, cell: u32, depth: u32): u32 {
    const link = this.linkOf(cell);
    if (!(link & TAIL)) return (cell << 2) | kind;
    return (((link >> PAYLOAD_SHIFT) - this.tailKeywordLength(link) + depth) << 2) | KEY_IN_TAIL | kind;
  }

  /** The slot that holds the key, or the vacant one where it would go. */
  linkSlot(key: u32): SuffixLink {
    const slots = this.linkSlots;
    const table = this.at(this.linksOffset);
    let slot = u32((u64(key * 0x9e3779b1) * slots) >> 32);
    let link = changetype<SuffixLink>(table + slot * offsetof<SuffixLink>());
    // A built table always has a vacancy; the count bounds the probing of a damaged one.
    for (let left = slots; left !== 0 && link.key !== key && link.key !== 0; left--) {
      slot = slot + 1 === slots ? 0 : slot + 1;
      link = changetype<SuffixLink>(table + slot * offsetof<SuffixLink>());
    }
    return link;
  }

  suffixLink(kind: u32, cell: u32, depth: u32): SuffixLink {
    return inline.always(this.linkSlot(this.linkKey(kind, cell, depth)));
  }

  @inline mayHaveOutputLink(cell: u32): bool {
    const link = this.linkOf(cell);
    return !(link & TAIL) || (load<u32>(this.tailHeaderAddress(link)) & TAIL_HAS_OUTPUTS) !== 0;
  }

  @inline get rowBytes(): u32 {
    return offsetof<DenseRow>() + (this.classCount << 2);
  }

  @inline row(offset: u32): DenseRow {
    return changetype<DenseRow>(this.at(this.rowsOffset) + offset);
  }

  /** The row of the longest keyword that ends where a move leads, or 0. */
  @inline firstOutput(move: u32): u32 {
    const row = move & MOVE_ROW_MASK;
    return move & MOVE_TO_KEYWORD ? row : this.row(row).nextOutput;
  }
}
