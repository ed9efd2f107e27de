test('editor', executable('test_editor', 'test_editor.c', dependencies: [app, cmocka]), suite: 'editor')

if have_scripts
  test('editing', executable('test_editing', 'test_editing.c', link_with: stage, dependencies: [app, cmocka]),
    suite: ['editor', 'threads'], timeout: 240)
  # The examples are looked for beside a program.
  run_command('ln', '-sfn', meson.project_build_root() / 'assets', meson.current_build_dir() / 'assets',
    check: true)
endif
