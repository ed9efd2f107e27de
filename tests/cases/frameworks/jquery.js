// Ready, delegation, deferreds and an effect.
import $ from 'jquery';

$(() => {
  console.log('ready');
  $('#app').append('<button id="go">Go</button><input id="field"><ul></ul>')
    .append($.parseHTML('<select><option>a<option selected>b</select>'));
  $('#field').on('input', (event) => console.log('input', $(event.target).val()));
  $(document).on('click', '#go', function click() {
    $('<li>', { text: 'one', class: 'row' }).data('n', 1).css('width', 40).appendTo('ul');
    console.log($('ul').html(), $('li:visible').length, $('li').width(), $('select').val(), $('li, #go').first().text());
    $.Deferred().resolve().done(() => console.log('done')).then(() => console.log('deferred then'));
    Promise.resolve().then(() => console.log('promise'));
    $('li').fadeOut(40, () => console.log('faded', $('li').css('display')));
  });
});
console.log('script');
