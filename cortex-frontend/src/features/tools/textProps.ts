/** What a form of arguments gives to the field that it is lent for text. */
export interface TextProps {
  label: string;
  hint?: string;
  error?: string;
  /** It holds JSON. */
  code?: boolean;
  placeholder?: string;
  value: string;
  onChange: (value: string) => void;
}
