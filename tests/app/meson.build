stage = static_library('stage', 'stage.c', '../export/folder.c', dependencies: [app, cmocka])
foreach name : ['keys', 'monkey', 'pacer', 'parsers', 'views']
  test('app-' + name, executable('test_' + name, 'test_' + name + '.c', link_with: stage,
    dependencies: [app, cmocka]), suite: ['app', 'threads'], timeout: 240)
endforeach
# The examples are looked for beside a program.
run_command('ln', '-sfn', meson.project_build_root() / 'assets', meson.current_build_dir() / 'assets',
  check: true)

foreach name : ['compare', 'figures', 'stops', 'talks', 'tour', 'usage']
  test('app-' + name, find_program(name + '.sh'), args: looplab, suite: ['app', 'threads'],
    timeout: 240)
endforeach
