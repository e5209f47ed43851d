export function Badge() {
  return <b>new</b>
}
