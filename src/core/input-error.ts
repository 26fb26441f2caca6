/** Something the user gave is wrong. The message names the cause and the cure; the command line exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
}
