// Draws the overview's charts with Chart.js.
import {all} from './dom.js';

// It suits the light and the dark page.
const GREY = '#7b8696';

const options = () => ({
  animation: false,
  maintainAspectRatio: false,
  locale: 'en',
  color: GREY,
  interaction: {mode: 'index', intersect: false},
  elements: {point: {radius: 0}, line: {borderWidth: 2}},
  plugins: {legend: {position: 'bottom', labels: {boxWidth: 10, boxHeight: 10}}},
  scales: {
    x: {grid: {display: false}, ticks: {maxTicksLimit: 6, maxRotation: 0, color: GREY}},
    y: {min: 0, suggestedMax: 4, grid: {color: `${GREY}30`}, ticks: {precision: 0, maxTicksLimit: 5, color: GREY}},
  },
});

export function draw() {
  for (const canvas of all('.chart canvas')) {
    const data = JSON.parse(canvas.parentNode.dataset.chart);
    const chart = Chart.getChart(canvas) ?? new Chart(canvas, {type: canvas.dataset.type, data, options: options()});
    // In place, so that a series which the user has hidden stays hidden.
    chart.data.labels = data.labels;
    data.datasets.forEach((series, index) => chart.data.datasets[index].data = series.data);
    chart.update();
  }
}
