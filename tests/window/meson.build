test('window-keys', executable('test_keys', 'test_keys.c', dependencies: [app, cmocka]), suite: 'window')

window_tools = []
if is_variable('x11') and x11.found()
  window_tools += executable('drop', 'drop.c', dependencies: x11)
endif

foreach name : ['demo', 'editing', 'layouts', 'lost', 'mishaps', 'monkey', 'scripts', 'talk']
  test('window-' + name, find_program(name + '.sh'), args: looplab, depends: window_tools,
    suite: name == 'layouts' ? 'window' : ['window', 'threads'], timeout: 300)
endforeach
