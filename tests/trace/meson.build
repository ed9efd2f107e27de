foreach name : ['profile', 'trace']
  test('trace-' + name, executable('test_' + name, 'test_' + name + '.c', '../export/folder.c',
    dependencies: [app, cmocka]), args: files('../export/chromium-trace.json'), timeout: 120,
    suite: name == 'trace' ? ['trace', 'threads'] : 'trace')
endforeach
