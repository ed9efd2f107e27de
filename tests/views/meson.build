test('views-loop', executable('test_views_loop', 'test_loop.c', link_with: stage,
  dependencies: [app, cmocka]), args: have_scripts ? 'scripts' : 'no-scripts', suite: 'app',
  timeout: 120)
# The examples are looked for beside a program.
run_command('ln', '-sfn', meson.project_build_root() / 'assets', meson.current_build_dir() / 'assets',
  check: true)
