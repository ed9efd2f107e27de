// A template in the page's own compiler, watchers and nextTick.
import { createApp, nextTick, onMounted, onUpdated, ref, watch } from 'vue/dist/vue.esm-bundler.js';

createApp({
  template: `<button id="go" @click="click" :class="{ on: count }">{{ count }} &amp; more</button>
    <input id="field" v-model="text"><select v-model="choice"><option>a</option><option>b</option></select>
    <p v-if="count" v-show="count > 1">shown</p><ul><li v-for="n in count" :key="n">{{ n }}</li></ul>
    <svg viewBox="0 0 1 1"><path d="M0 0" /></svg>`,
  setup() {
    const [count, text, choice] = [ref(0), ref(''), ref('b')];
    for (const flush of ['post', 'pre', 'sync']) watch([count, text], (now) => console.log(flush, now.join()), { flush });
    onMounted(() => console.log('mounted', document.querySelector('select').selectedIndex));
    onUpdated(() => console.log('updated', app.innerHTML));
    async function click() {
      count.value += 2;
      console.log('handler', go.textContent);
      setTimeout(() => console.log('timer'));
      await nextTick();
      console.log('next tick', go.textContent);
    }
    return { count, text, choice, click };
  },
}).mount('#app');
console.log('script');
