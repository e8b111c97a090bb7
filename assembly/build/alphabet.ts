// Numbers the units that keywords use from 1, commonest first, which keeps a node's children close together.
import { WALKS } from '../layout';
import { addTable, fail, image, TOO_LARGE } from './arena';
import { UNIT_COUNTS, unitBits } from './records';

/** u32 by rarity. A building instance never scans, so the walks' room is free and zeroed. */
const NEXT_CLASS = WALKS;

/** 0 for the commonest units, 32 for those that are not used. */
function rarityOf(unit: u32): u32 {
  return clz(load<u32>(unit << 2, UNIT_COUNTS));
}

export function buildAlphabet(): void {
  let unitLimit = unitBits + 1;
  while (unitLimit > 0 && rarityOf(unitLimit - 1) === 32) unitLimit--;

  for (let unit: u32 = 0; unit < unitLimit; unit++) {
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
  for (let unit: u32 = 0; unit < unitLimit; unit++) {
    const rarity = rarityOf(unit);
    if (rarity === 32) continue;
    const unitClass = load<u32>(rarity << 2, NEXT_CLASS);
    store<u32>(rarity << 2, unitClass + 1, NEXT_CLASS);
    store<u16>(image.at(image.classesOffset) + (unit << 1), unitClass);
    store<u16>(image.at(image.unitsOffset) + (unitClass << 1), unit);
  }
}
