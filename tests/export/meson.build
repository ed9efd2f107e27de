foreach name : ['image', 'output', 'profile', 'trace', 'video']
  test('export-' + name, executable('test_' + name, 'test_' + name + '.c', 'folder.c',
    dependencies: [app, cmocka]), args: files('chromium-trace.json'), suite: 'export', timeout: 120)
endforeach
