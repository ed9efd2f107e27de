foreach name : ['demo', 'mishaps', 'monkey', 'scripts']
  test('window-' + name, find_program(name + '.sh'), args: looplab, suite: ['window', 'threads'],
    is_parallel: false, timeout: 300)
endforeach
