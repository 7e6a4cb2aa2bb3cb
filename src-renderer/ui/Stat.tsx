interface Props {
  label: string;
  value: string;
  note?: string;
  href?: string;
}

export function Stat({ label, value, note, href }: Props) {
  const Element = href ? 'a' : 'div';
  return (
    <Element className="stat" href={href} data-stat={label}>
      <span className="muted">{label}</span>
      <strong>{value}</strong>
      {note && <span className="muted small">{note}</span>}
    </Element>
  );
}
