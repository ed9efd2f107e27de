app_sources += files(
  'background.c',
  'base64.c',
  'file_name.c',
  'process.c',
  'source.c',
  'strbuf.c',
  'table.c',
  'ways.c',
  'word_list.c',
)
