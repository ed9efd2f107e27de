if not have_scripts
  subdir_done()
endif

steps_fixture = static_library('steps_fixture', 'fixture.c', dependencies: [app, cmocka])
steps_cases = executable('test_cases', 'test_cases.c', link_with: steps_fixture,
  dependencies: [app, cmocka])
foreach name : ['browser', 'node']
  test('steps-' + name, steps_cases, args: [cases / name, cases / 'disputed' / name],
    suite: 'steps', timeout: 300)
endforeach
test('steps-syntax', steps_cases, args: meson.current_source_dir() / 'scripts', suite: 'steps')

foreach name : ['journal', 'stacks', 'view']
  test('steps-' + name, executable('test_' + name, 'test_' + name + '.c',
    link_with: [steps_fixture, stage], dependencies: [app, cmocka]),
    suite: ['steps', 'threads'], timeout: 240)
endforeach
# The examples are looked for beside a program.
run_command('ln', '-sfn', meson.project_build_root() / 'assets', meson.current_build_dir() / 'assets',
  check: true)

test('steps-outputs', find_program('outputs.sh'), args: looplab, suite: 'steps', timeout: 240)
test('steps-files', find_program('files.sh'), args: looplab, suite: 'steps', timeout: 240)
test('steps-window', find_program('window.sh'), args: looplab, suite: ['steps', 'window', 'threads'],
  is_parallel: false, timeout: 300)
