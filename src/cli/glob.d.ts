interface ImportMeta {
  /** The modules that match a pattern, each loaded when its function is called. The bundler fills them in. */
  glob<Export>(
    pattern: string | string[],
    options: { import: 'default' },
  ): Record<string, () => Promise<Export>>;
}
