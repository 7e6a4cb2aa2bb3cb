/** A finding has a line for each instance, and those about other targets belong to other tasks. */
export function linesAbout(subjects: string[], evidence: string): string[] {
  const lines = evidence.split('\n').filter(Boolean);
  const own = lines.filter((line) =>
    line.split(/\s+/).some((word) => subjects.some((subject) => [word, word.slice(0, -1)].includes(subject))),
  );
  return own.length > 0 ? own : lines;
}
