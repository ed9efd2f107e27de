if not have_scripts
  subdir_done()
endif

steps_fixture = static_library('steps_fixture', 'fixture.c', dependencies: [app, cmocka])
steps_cases = executable('test_cases', 'test_cases.c', link_with: steps_fixture,
  dependencies: [app, cmocka])
foreach name : ['browser', 'node']
  test('steps-' + name, steps_cases, args: [cases / name, cases / 'disputed' / name],
    suite: 'steps', timeout: 600)
endforeach
