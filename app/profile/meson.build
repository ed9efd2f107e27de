app_sources += files(
  'events.c',
  'frames.c',
  'interactions.c',
  'profile.c',
  'splitter.c',
  'tasks.c',
)
app_dependencies += [
  dependency('jansson', version: '>= 2.11', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]
