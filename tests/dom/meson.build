foreach name : ['passes', 'tree']
  test('dom-' + name, executable('test_' + name, 'test_' + name + '.c', 'fixture.c',
    dependencies: [app, cmocka]), suite: 'dom')
endforeach
