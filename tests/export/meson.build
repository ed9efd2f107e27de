foreach name : ['image', 'output', 'profile', 'trace', 'video']
  test('export-' + name, executable('test_' + name, 'test_' + name + '.c', 'folder.c',
    dependencies: [app, cmocka]), args: files('chromium-trace.json'), timeout: 120,
    suite: name in ['image', 'trace'] ? ['export', 'threads'] : 'export')
endforeach

test('export-end-to-end', find_program('end_to_end.sh'), suite: 'export', timeout: 120,
  args: [looplab, files('chromium-trace.json'), have_scripts ? 'scripts' : 'no-scripts'])
