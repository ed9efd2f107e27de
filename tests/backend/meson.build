foreach name : ['canvas', 'fonts', 'highlight', 'theme']
  test('backend-' + name, executable('test_' + name, 'test_' + name + '.c',
    dependencies: [render, cmocka]), args: files('no-fonts.conf'),
    suite: name == 'fonts' ? ['backend', 'threads'] : 'backend')
endforeach
