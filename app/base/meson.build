app_sources += files(
  'background.c',
  'base64.c',
  'editor.c',
  'file_name.c',
  'file_watch.c',
  'input.c',
  'json_text.c',
  'loaded_file.c',
  'process.c',
  'source.c',
  'source_map.c',
  'strbuf.c',
  'table.c',
  'text.c',
  'ways.c',
  'word_list.c',
)

if host_machine.system() == 'linux'
  app_sources += files('forward.c', 'libcrypto.c')
endif
