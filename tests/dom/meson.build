foreach name : ['passes', 'tree'] + (have_scripts ? ['bindings'] : [])
  test('dom-' + name,
    executable('test_' + name, 'test_' + name + '.c', 'fixture.c', dependencies: [app, cmocka]),
    env: {'ABUSE_SCRIPT': meson.current_source_dir() / 'abuse.js'}, suite: 'dom', timeout: 180)
endforeach

if have_scripts
  test('dom-cases', find_program('../script/cases.sh'),
    args: [looplab, meson.project_source_root() / 'tests/cases/pages'], suite: 'dom', timeout: 180)
  test('dom-pages', find_program('pages.sh'), args: [looplab], suite: 'dom', timeout: 180)
  test('dom-frameworks', find_program('frameworks.sh'), args: [looplab], suite: 'dom', timeout: 300)
endif
