script_sources += files(
  'callback.c',
  'closure.c',
  'define.c',
  'exception.c',
  'idl.c',
  'labels.c',
  'library_notes.c',
  'objects.c',
  'promise.c',
  'queue.c',
  'scope.c',
  'unmodelled.c',
  'values.c',
)

foreach engine : ['chromium', 'node']
  script_sources += custom_target(engine + '_members', input: 'members' / engine + '.txt',
    output: engine + '_members.inc', capture: true,
    command: ['sed', '-e', '/^#/d', '-e', 's/.*/"&",/', '@INPUT@'])
endforeach
