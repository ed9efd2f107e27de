if not have_scripts
  subdir_done()
endif

cases = meson.project_source_root() / 'tests/cases'
foreach name, folder : {'browser': 'browser', 'disputed': 'disputed/browser', 'node': 'node'}
  test('cases-' + name, find_program('cases.sh'), args: [looplab, cases / folder],
    suite: 'script', timeout: 300)
endforeach

trial = static_library('trial', 'trial.c', dependencies: [app, cmocka])
foreach name, arguments : {'bindings': files('monkey.js'), 'files': [], 'limits': [], 'source': [],
  'stop': files('builtins.js'), 'time': []}
  test('script-' + name,
    executable('test_' + name, 'test_' + name + '.c', link_with: trial, dependencies: [app, cmocka]),
    args: arguments, suite: name == 'limits' ? 'script' : ['script', 'threads'], timeout: 300)
endforeach

test('script-progress', find_program('progress.sh'), args: [looplab], suite: 'script', timeout: 300)
