foreach name : ['passes', 'tree'] + (have_scripts ? ['bindings'] : [])
  test('dom-' + name,
    executable('test_' + name, 'test_' + name + '.c', 'fixture.c', dependencies: [app, cmocka]),
    env: {'ABUSE_SCRIPT': meson.current_source_dir() / 'abuse.js'}, suite: 'dom', timeout: 180)
endforeach
