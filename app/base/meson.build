app_sources += files(
  'file_name.c',
  'strbuf.c',
  'table.c',
  'word_list.c',
)
