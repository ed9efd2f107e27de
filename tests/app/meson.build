stage = static_library('stage', 'stage.c', '../export/folder.c', dependencies: [app, cmocka])
foreach name : ['keys', 'monkey', 'pacer', 'parsers', 'views']
  test('app-' + name, executable('test_' + name, 'test_' + name + '.c', link_with: stage,
    dependencies: [app, cmocka]), suite: ['app', 'threads'], timeout: 240)
endforeach
# Apple's linker cannot wrap a function.
if host_machine.system() == 'linux'
  wraps = []
  foreach name : ['pthread_join', 'pthread_cond_wait', 'pthread_cond_timedwait', 'nanosleep', 'poll',
    'waitpid', 'gzread', 'png_image_begin_read_from_memory', 'll_lock_contend']
    wraps += '-Wl,--wrap=' + name
  endforeach
  test('app-waits', executable('test_waits', 'test_waits.c', link_with: stage, link_args: wraps,
    dependencies: [app, cmocka]), suite: ['app', 'threads'], timeout: 240)
endif
# The examples are looked for beside a program.
run_command('ln', '-sfn', meson.project_build_root() / 'assets', meson.current_build_dir() / 'assets',
  check: true)

foreach name : ['compare', 'figures', 'stops', 'talks', 'tour', 'usage']
  test('app-' + name, find_program(name + '.sh'), args: looplab, suite: ['app', 'threads'],
    timeout: 240)
endforeach
