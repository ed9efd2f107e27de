foreach name : ['image', 'output', 'video']
  test('export-' + name, executable('test_' + name, 'test_' + name + '.c', 'folder.c',
    dependencies: [app, cmocka]), timeout: 120,
    suite: name == 'image' ? ['export', 'threads'] : 'export')
endforeach

test('export-end-to-end', find_program('end_to_end.sh'), suite: 'export', timeout: 120,
  args: [looplab, files('chromium-trace.json'), have_scripts ? 'scripts' : 'no-scripts'])
