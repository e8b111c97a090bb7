// Numbers the units that keywords use from 1, commonest first, which keeps a node's children close together.
import { WALKS } from '../layout';
import { addTable, fail, image, TOO_LARGE } from './arena';
import { UNIT_COUNTS, unitBits } from './records';

/** u32 by rarity. A building instance never scans, so the walks' room is free. */
const NEXT_CLASS = WALKS;

/** From 0, for the commonest units, to 31. */
function rarityOf(unit: u32): u32 {
  return clz(load<u32>(unit << 2, UNIT_COUNTS));
}

/** The first unit from `first` on that keywords use, or one above them all. A short list uses few. */
function nextUsed(first: u32): u32 {
  let unit = first;
  while (unit <= unitBits) {
    const counts = UNIT_COUNTS + (unit << 2);
    if ((unit & 7) === 0 && !v128.any_true(v128.or(v128.load(counts), v128.load(counts, 16)))) unit += 8;
    else if (load<u32>(counts) === 0) unit++;
    else break;
  }
  return unit;
}

export function buildAlphabet(): void {
  let unitLimit: u32 = 0;
  memory.fill(NEXT_CLASS, 0, 32 << 2);
  for (let unit = nextUsed(0); unit <= unitBits; unit = nextUsed(unit + 1)) {
    unitLimit = unit + 1;
    const address = NEXT_CLASS + (rarityOf(unit) << 2);
    store<u32>(address, load<u32>(address) + 1);
  }
  let classCount: u32 = 1;
  for (let rarity: u32 = 0; rarity < 32; rarity++) {
    const units = load<u32>(rarity << 2, NEXT_CLASS);
    store<u32>(rarity << 2, classCount, NEXT_CLASS);
    classCount += units;
  }
  // Class 0 is taken, so a u16 cannot number all 65,536 units.
  if (classCount > 0x10000) fail(TOO_LARGE);

  image.unitLimit = unitLimit;
  image.classCount = classCount;
  image.classesOffset = addTable((unitLimit + 1) << 1);
  image.unitsOffset = addTable(classCount << 1);
  for (let unit = nextUsed(0); unit < unitLimit; unit = nextUsed(unit + 1)) {
    const rarity = rarityOf(unit);
    const unitClass = load<u32>(rarity << 2, NEXT_CLASS);
    store<u32>(rarity << 2, unitClass + 1, NEXT_CLASS);
    store<u16>(image.at(image.classesOffset) + (unit << 1), unitClass);
    store<u16>(image.at(image.unitsOffset) + (unitClass << 1), unit);
  }
}
