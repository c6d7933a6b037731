// Adds fabtest's widgets to Allure's overview, and draws every <figure data-chart>.
(() => {
  const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];

  const Section = Backbone.Marionette.View.extend({ template: (data) => data.html });
  const stock = allure.api.widgets.widgets;
  const keep = (...names) => names.forEach((name) => (allure.api.widgets.widgets[name] = stock[name]));
  stock.environment.widget = stock.environment.widget.extend({
    serializeData() {
      return { items: this.model.get('items') };
    },
  });
  allure.api.widgets.widgets = {};
  keep('summary');
  Object.keys(reportData)
    .flatMap((file) => file.match(/(?<=^widgets\/)fabtest-.*(?=\.json$)/) ?? [])
    .sort()
    .forEach((name) => allure.api.addWidget('widgets', name, Section));
  keep('categories', 'environment', 'history-trend', 'suites');

  const size = (bytes) => {
    const power = bytes >= 2 ** 30 ? 3 : bytes >= 2 ** 20 ? 2 : bytes >= 2 ** 10 ? 1 : 0;
    return +(bytes / 1024 ** power).toFixed(1) + ['', 'k', 'm', 'g'][power];
  };

  // Sizes go on the axis as powers of two, so that its ticks are round sizes.
  function draw(figure) {
    const chart = JSON.parse(figure.dataset.chart);
    new Chart(figure.appendChild(document.createElement('canvas')), {
      type: 'line',
      data: {
        datasets: chart.series.map((series, i) => ({
          label: series.name,
          data: series.points.map((p) => ({ x: Math.log2(p.size), y: p.value, size: p.size })),
          borderColor: COLOURS[i % COLOURS.length],
          backgroundColor: COLOURS[i % COLOURS.length],
          borderDash: series.dashed ? [4, 4] : [],
          borderWidth: series.dashed ? 1 : 2,
          pointRadius: 2.5,
        })),
      },
      options: {
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: 'nearest', axis: 'x', intersect: false },
        plugins: {
          title: { display: true, text: chart.title },
          legend: { position: 'bottom', labels: { boxWidth: 14, boxHeight: 1 } },
          tooltip: { callbacks: { title: ([item]) => size(item.raw.size) + ' bytes' } },
        },
        scales: {
          x: {
            type: 'linear',
            title: { display: true, text: 'bytes' },
            ticks: { precision: 0, maxRotation: 0, callback: (power) => size(2 ** power) },
          },
          y: { type: chart.logarithmic ? 'logarithmic' : 'linear', beginAtZero: !chart.logarithmic, ticks: { maxTicksLimit: 7 } },
        },
      },
    });
  }

  new MutationObserver(() => {
    Object.values(Chart.instances).filter((chart) => !chart.canvas.isConnected).forEach((chart) => chart.destroy());
    document.querySelectorAll('figure[data-chart]:empty:not(details:not([open]) *)').forEach(draw);
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ['open'] });
})();
