export function placeholder(): i32 {
  return 0;
}
