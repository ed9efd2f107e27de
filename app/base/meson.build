app_sources += files(
  'file_name.c',
  'source.c',
  'strbuf.c',
  'table.c',
  'ways.c',
  'word_list.c',
)
